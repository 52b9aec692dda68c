// Two latent groups under the 2HT model (Figure S1), with membership summed out.
functions {
  #include shared/functions.stan
}
data {
  #include shared/data.stan
}
transformed data {
  #include shared/design.stan
  matrix[8, N] said_old = append_col(to_matrix(hits), to_matrix(false_alarms))';
  matrix[8, N] said_new
      = append_col(to_matrix(old_items), to_matrix(new_items))' - said_old;
}
parameters {
  real<lower=0, upper=1> share;  // of group 1
  array[6] ordered[2] sorted_mean;
  vector<lower=0>[6] memory_sd;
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
  // Group 1 has the higher mean on every weight but the third.
  matrix[6, 2] memory_mean;
  for (j in 1:6) {
    memory_mean[j] = j == 3 ? sorted_mean[j]' : reverse(sorted_mean[j])';
  }
  matrix[2, N] joint;  // log Pr(group, a participant's answers | their z)
  {
    matrix[6, N] memory = cell_values(memory_design,
        diag_pre_multiply(memory_sd, memory_z),
        study_sd[:6], study_z[:6], study, category_effect[1], old_category);
    matrix[2, N] bias = cell_values(bias_design,
        correlated(bias_mean, bias_sd, bias_L, bias_z),
        study_sd[7:], study_z[7:], study, category_effect[2], new_category);
    matrix[2, N] guessing = inv_logit(bias);
    for (g in 1:2) {
      matrix[6, N] recognition
          = inv_logit(memory + rep_matrix(memory_design * memory_mean[:, g], N));
      matrix[8, N] rate = append_row(hit_rate(recognition, guessing),
                                     false_alarm_rate(recognition, guessing));
      joint[g] = (g == 1 ? log(share) : log1m(share))
                 + columns_dot_product(said_old, log(rate))
                 + columns_dot_product(said_new, log1m(rate));
    }
  }
}
model {
  share ~ beta(1, 1);
  memory_mean[1] ~ normal(-0.5, 1);
  to_vector(memory_mean[2:]) ~ normal(0, 1);
  memory_sd ~ gamma(5, 10);
  bias_mean[1] ~ normal(-0.8, 1);
  bias_mean[2] ~ normal(0, 1);
  bias_sd ~ gamma(5, 10);
  bias_L ~ lkj_corr_cholesky(2);
  study_sd ~ uniform(0.01, 0.4);
  category_effect ~ normal(0, 1);
  to_vector(memory_z) ~ std_normal();
  to_vector(bias_z) ~ std_normal();
  to_vector(study_z) ~ std_normal();

  target += log_sum_exp(joint[1], joint[2]);
}
