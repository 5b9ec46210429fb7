// Zhu's Model 2. Each value difference is a polynomial in 1 - alpha (see models.py), which makes a
// person's choices a logistic regression.
functions {
  // Standard normal scores, carried by the inverse CDF to a normal truncated to [0, limit].
  vector truncated_normal(vector scores, real centre, real spread, real limit) {
    real below = Phi(-centre / spread);
    real mass = Phi((limit - centre) / spread) - below;
    return centre + spread * inv_Phi(below + mass * Phi(scores));
  }
}
data {
  int people, trials, terms;
  array[people] matrix[trials, 2 * terms] coefficients;
}
transformed data {
  vector[terms] exponents = linspaced_vector(terms, 0, terms - 1);
}
parameters {
  real<lower=0, upper=1> alpha_mean, alpha_sd, eta_mean, eta_sd;
  real<lower=0, upper=20> beta_mean;
  real<lower=0, upper=10> beta_sd;
  vector[people] alpha_score, beta_score, eta_score;
}
transformed parameters {
  vector[people] alpha = truncated_normal(alpha_score, alpha_mean, alpha_sd, 1);
  vector[people] beta = truncated_normal(beta_score, beta_mean, beta_sd, 20);
  vector[people] eta = truncated_normal(eta_score, eta_mean, eta_sd, 1);
}
model {
  alpha_score ~ std_normal();
  beta_score ~ std_normal();
  eta_score ~ std_normal();
  for (person in 1:people) {
    vector[terms] powers = beta[person] * exp(exponents * log1m(alpha[person]));
    1 ~ bernoulli_logit_glm(coefficients[person], 0, append_row(powers, (eta[person] - 0.5) * powers));
  }
}
