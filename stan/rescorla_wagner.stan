// Rescorla-Wagner learning: one value a condition, one rate a participant.
data {
  int<lower=1> N;  // participants
  int<lower=1> T;  // trials of each condition
  int<lower=1> R;  // runs: one participant's trials of one condition
  array[R] int<lower=1, upper=N> participant;
  matrix<lower=0, upper=1>[R, T] shock;
  int<lower=1> A;  // answers that are scored
  array[A] int<lower=1, upper=R * T> trial;  // places in shock, by column
  array[A] int<lower=0, upper=1> expected;
}
parameters {
  real mu;
  real<lower=0> tau;
  // Non-centred for sampling. Without the Jacobian, the mode is the centred one.
  vector<offset=mu, multiplier=tau>[N] logit_rate;
}
model {
  mu ~ normal(0, 2);
  tau ~ gamma(5, 10);
  logit_rate ~ normal(mu, tau);

  vector[R] rate = inv_logit(logit_rate)[participant];
  matrix[R, T] value;
  value[:, 1] = rep_vector(0.5, R);
  for (t in 2:T) {
    value[:, t] = value[:, t - 1] + rate .* (shock[:, t - 1] - value[:, t - 1]);
  }
  expected ~ bernoulli(to_vector(value)[trial]);
}
