// Unequal-variance signal detection on four ratings in two conditions, with the
// default priors. The weights are the old mean and its condition effect, the
// criterion c and its condition effect, the log of the old SD, and the logs of
// the widths of ratings 2 and 3.
functions {
  #include shared/functions.stan

  vector between(vector criteria, real mu, real sigma) {
    vector[3] below = Phi((criteria - mu) / sigma);
    return append_row(below, 1) - append_row(0, below);
  }
}
data {
  int<lower=1> N;  // participants
  array[N, 2, 4] int<lower=0> old_ratings, new_ratings;
}
parameters {
  vector[7] mu;
  vector<lower=0>[7] tau;
  cholesky_factor_corr[7] L;
  matrix[7, N] z;
}
model {
  mu ~ normal([1, 0, 0, 0, 0, -0.7, -0.7], [1, 0.5, 0.5, 0.5, 0.5, 1, 1]);
  tau ~ normal(0, 0.75);
  L ~ lkj_corr_cholesky(2);
  to_vector(z) ~ std_normal();

  matrix[7, N] w = correlated(mu, tau, L, z);
  for (n in 1:N) {
    for (condition in 1:2) {
      real code = condition - 1.5;
      real old_mean = w[1, n] + code * w[2, n];
      real boundary = old_mean / 2 + w[3, n] + code * w[4, n];
      vector[3] criteria = boundary + [-exp(w[6, n]), 0, exp(w[7, n])]';
      old_ratings[n, condition] ~ multinomial(between(criteria, old_mean, exp(w[5, n])));
      new_ratings[n, condition] ~ multinomial(between(criteria, 0, 1));
    }
  }
}
