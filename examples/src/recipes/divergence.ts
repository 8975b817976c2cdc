import { neg, sub, sum, type Tensor, xlogy } from "opfuse";

/** In nats, for distributions along the last axis. `xlogy` makes 0 log 0 count as 0. */
export function entropy(p: Tensor): Tensor {
  return neg(sum(xlogy(p, p), -1));
}

/** Infinite where `q` rules out something that `p` allows. */
export function klDivergence(p: Tensor, q: Tensor): Tensor {
  return sum(sub(xlogy(p, p), xlogy(p, q)), -1);
}
