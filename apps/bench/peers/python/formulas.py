"""A task's formula as the Python function that a user would have written. The two syntaxes differ only in options."""

import re
from collections.abc import Callable


def to_function(task: dict, vocabulary: dict[str, Callable]) -> Callable:
    steps = [f"{name} = {step}" for name, step in task.get("steps", {}).items()]
    body = re.sub(r"\{ (.*?) \}", lambda options: options[1].replace(": ", "="), "; ".join([*steps, f"return {task['formula']}"]))
    for op in re.findall(r"(\w+)\(", body):
        if op not in vocabulary:
            raise NotImplementedError(f"it has no {op}")
    scope = {"true": True, **vocabulary}
    exec(f"def graph({', '.join(task['inputs'])}): {body}", scope)
    return scope["graph"]
