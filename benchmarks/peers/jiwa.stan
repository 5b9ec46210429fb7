// Jiwa's agency-uncertainty model, with bids truncated to [0, 5] and reduced to sufficient statistics.
data {
  int people, cells, repeats;
  matrix[4, cells] design;
  matrix[people, cells] mean_bid;
  vector[people] sum_of_squares;  // about the cell means
  real least_sigma;
}
parameters {
  real phi_mean, beta_w_mean, beta_u_mean, beta_au_mean;
  real<lower=0> phi_sd, beta_w_sd, beta_u_sd, beta_au_sd;
  vector[people] phi, beta_w, beta_u, beta_au_score;
  vector<lower=least_sigma>[people] sigma;
}
transformed parameters {
  vector[people] beta_au = beta_au_mean + beta_au_sd * beta_au_score;
}
model {
  [phi_mean, beta_w_mean, beta_u_mean, beta_au_mean] ~ normal(0, [2, 2, 2, 1]);
  [phi_sd, beta_w_sd, beta_u_sd, beta_au_sd] ~ cauchy(0, [2, 2, 2, 1]);
  phi ~ normal(phi_mean, phi_sd);
  beta_w ~ normal(beta_w_mean, beta_w_sd);
  beta_u ~ normal(beta_u_mean, beta_u_sd);
  beta_au_score ~ std_normal();
  sigma ~ cauchy(0, 2);

  matrix[people, cells] latent = append_col(append_col(phi, beta_w), append_col(beta_u, beta_au)) * design;
  vector[people] scale = inv_sqrt(2) ./ sigma;
  // The mass within the bounds is symmetric about their midpoint, and on this side nothing cancels.
  matrix[people, cells] offcentre = diag_pre_multiply(scale, abs(latent - 2.5));
  matrix[people, cells] half_width = rep_matrix(2.5 * scale, cells);
  target += -dot_product(sum_of_squares + repeats * rows_dot_self(latent - mean_bid), square(scale));
  target += -repeats * cells * sum(log(sigma));
  target += -repeats * sum(log(erfc(offcentre - half_width) - erfc(offcentre + half_width)));
}
