// Equal-variance signal detection (Figure S4): memory is d', bias the criterion.
functions {
  #include shared/functions.stan
}
data {
  #include shared/data.stan
}
transformed data {
  #include shared/design.stan
}
parameters {
  vector[6] memory_mean;
  vector<lower=0>[6] memory_sd;
  cholesky_factor_corr[6] memory_L;
  vector[2] bias_mean;
  vector<lower=0>[2] bias_sd;
  cholesky_factor_corr[2] bias_L;
  matrix[6, N] memory_z;
  matrix[2, N] bias_z;
  vector<lower=0.01, upper=0.3>[8] study_sd;
  matrix[8, S] study_z;
  vector[2] category_effect;
}
model {
  memory_mean[1] ~ normal(1, 0.5);
  memory_mean[2:] ~ normal(0, 0.5);
  memory_sd ~ gamma(5, 10);
  memory_L ~ lkj_corr_cholesky(2);
  bias_mean[1] ~ normal(0.5, 0.5);
  bias_mean[2] ~ normal(0, 0.5);
  bias_sd ~ gamma(5, 10);
  bias_L ~ lkj_corr_cholesky(2);
  study_sd ~ uniform(0.01, 0.3);
  category_effect ~ normal(0, 0.5);
  to_vector(memory_z) ~ std_normal();
  to_vector(bias_z) ~ std_normal();
  to_vector(study_z) ~ std_normal();

  matrix[6, N] memory = cell_values(memory_design,
      correlated(memory_mean, memory_sd, memory_L, memory_z),
      study_sd[:6], study_z[:6], study, category_effect[1], old_category);
  matrix[2, N] bias = cell_values(bias_design,
      correlated(bias_mean, bias_sd, bias_L, bias_z),
      study_sd[7:], study_z[7:], study, category_effect[2], new_category);
  hits ~ answers(old_items, Phi(memory - by_phase(bias)));
  false_alarms ~ answers(new_items, Phi(-bias));
}
