// The weights of cost.ts that differ with AVX2. They were fitted on a Zen 3.
export const AVX2_CYCLES = {
  turn: 3.6,
  step: 3.8,
  spread: 4,
  nearRings: 0.1,
  farRings: 0.3,
  rifflesIn: 0.126,
  rifflesOut: 0.15,
};
