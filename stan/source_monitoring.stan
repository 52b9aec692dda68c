// The tree of source_monitoring.eqn with D1 = D2 = D3, d1 = d2 and a = g, for
// participants crossed with items, with the default priors. The probits are
// those of detecting an item, knowing its source, guessing A, and guessing old.
functions {
  #include shared/functions.stan
}
data {
  int<lower=1> N, I, T;  // participants, items and trials
  array[T] int<lower=1, upper=N> participant;
  array[T] int<lower=1, upper=I> item;
  array[T] int<lower=1, upper=3> source, answer;  // A, B or new
}
parameters {
  vector[4] mu;
  vector<lower=0>[4] tau, item_tau;
  cholesky_factor_corr[4] L, item_L;
  matrix[4, N] z;
  matrix[4, I] item_z;
}
model {
  mu ~ std_normal();
  tau ~ normal(0, 1.5);
  item_tau ~ normal(0, 1.5);
  L ~ lkj_corr_cholesky(2);
  item_L ~ lkj_corr_cholesky(2);
  to_vector(z) ~ std_normal();
  to_vector(item_z) ~ std_normal();

  matrix[4, T] p = Phi(correlated(mu, tau, L, z)[:, participant]
                       + (diag_pre_multiply(item_tau, item_L) * item_z)[:, item]);
  for (t in 1:T) {
    vector[3] truth = one_hot_vector(3, source[t]);
    vector[3] either = [p[3, t], 1 - p[3, t], 0]';
    vector[3] detected = source[t] == 3 ? truth : p[2, t] * truth + (1 - p[2, t]) * either;
    vector[3] guessed = p[4, t] * either + (1 - p[4, t]) * [0, 0, 1]';
    answer[t] ~ categorical(p[1, t] * detected + (1 - p[1, t]) * guessed);
  }
}
