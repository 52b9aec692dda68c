// Matrices have a column for each participant. Their rows are weights, or cells:
// CS- in phases 1 to 3 and then CS+ for old items, CS- and CS+ for new items.

// Study and category effects join the weights on their way to the cells.
matrix cell_values(matrix design, matrix weights, vector study_sd,
                   matrix study_z, array[] int study,
                   real category_effect, matrix category) {
  matrix[rows(study_z), cols(study_z)] study_effect
      = diag_pre_multiply(study_sd, study_z);
  return design * (weights + study_effect[:, study])
         + category_effect * category;
}

// Normal weights around a mean, from their z-scores.
matrix correlated(vector mu, vector tau, matrix L, matrix z) {
  return rep_matrix(mu, cols(z)) + diag_pre_multiply(tau, L) * z;
}

// Each condition's bias holds for its three phases.
matrix by_phase(matrix bias) {
  return bias[{1, 1, 1, 2, 2, 2}];
}

// An old item is recognised, or else guessed to be old.
matrix hit_rate(matrix recognition, matrix guessing) {
  return recognition + (1 - recognition) .* by_phase(guessing);
}

// In the 2HT model a new item is detected if all three phases rule it out.
matrix false_alarm_rate(matrix recognition, matrix guessing) {
  return (1 - recognition[{1, 4}] .* recognition[{2, 5}] .* recognition[{3, 6}])
         .* guessing;
}

real answers_lpmf(array[,] int said_old, array[,] int trials, matrix rate) {
  return binomial_lupmf(to_array_1d(said_old) | to_array_1d(trials),
                        to_vector(rate));
}
