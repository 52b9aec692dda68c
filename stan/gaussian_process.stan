// The 2HT model with memory weights around curves over covariates (Figure S2).
// The curves are a Gaussian process at K knots, interpolated in between.
functions {
  #include shared/functions.stan
}
data {
  #include shared/data.stan
  int<lower=1> D;  // covariates
  int<lower=1> K;  // knots
  array[K] vector[D] knots;  // in z-scores of the covariates
  matrix[K, N] interpolation;
}
transformed data {
  #include shared/design.stan
}
parameters {
  real<lower=0> length_scale, amplitude, memory_sd;
  matrix[6, K] curve_z;
  vector[2] bias_mean;
  vector<lower=0>[2] bias_sd;
  cholesky_factor_corr[2] bias_L;
  matrix[6, N] memory_z;
  matrix[2, N] bias_z;
  vector<lower=0.01, upper=0.4>[8] study_sd;
  matrix[8, S] study_z;
  vector[2] category_effect;
}
transformed parameters {
  matrix[6, K] curve = amplitude * curve_z * cholesky_decompose(
      add_diag(gp_matern32_cov(knots, 1.0, length_scale), 1e-8))';
}
model {
  length_scale ~ inv_gamma(5, 5);
  amplitude ~ inv_gamma(5, 5);
  memory_sd ~ gamma(5, 10);
  to_vector(curve_z) ~ std_normal();
  bias_mean[1] ~ normal(-0.8, 1);
  bias_mean[2] ~ normal(0, 1);
  bias_sd ~ gamma(5, 10);
  bias_L ~ lkj_corr_cholesky(2);
  study_sd ~ uniform(0.01, 0.4);
  category_effect ~ normal(0, 1);
  to_vector(memory_z) ~ std_normal();
  to_vector(bias_z) ~ std_normal();
  to_vector(study_z) ~ std_normal();

  matrix[6, N] memory = cell_values(memory_design,
      curve * interpolation + memory_sd * memory_z,
      study_sd[:6], study_z[:6], study, category_effect[1], old_category);
  matrix[2, N] bias = cell_values(bias_design,
      correlated(bias_mean, bias_sd, bias_L, bias_z),
      study_sd[7:], study_z[7:], study, category_effect[2], new_category);
  matrix[6, N] recognition = inv_logit(memory);
  matrix[2, N] guessing = inv_logit(bias);
  hits ~ answers(old_items, hit_rate(recognition, guessing));
  false_alarms ~ answers(new_items, false_alarm_rate(recognition, guessing));
}
