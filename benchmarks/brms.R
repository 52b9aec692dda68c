# The whole wait in brms for a converged signal-detection model: Rscript brms.R old/new|ratings DATA.csv ITERATIONS
# It exits with 3 if that many iterations do not meet oldnew's standard depth.
arguments <- commandArgs(trailingOnly = TRUE)
suppressPackageStartupMessages(library(brms))
data <- read.csv(arguments[2])
spread <- c(prior(normal(0, 0.75), class = sd), prior(lkj(2), class = cor))

if (arguments[1] == "old/new") {
  # Each column is what one of oldnew's weights adds to the probit of an "old" answer.
  weights <- paste(grep("^w", names(data), value = TRUE), collapse = " + ")
  formula <- bf(paste("n_old | trials(n_trials) ~ 0 +", weights, "+ (0 +", weights, "| participant)"))
  family <- binomial("probit")
  priors <- c(spread, prior(normal(0, 0.5), class = b), prior(normal(1, 0.5), class = b, coef = w0))
} else {
  # brms has no criteria of each person's own, so a person's criteria shift together.
  formula <- bf(
    rating | weights(n) ~ 1 + old + (1 + old | p | participant),
    disc ~ 0 + old + (0 + old | p | participant)
  )
  family <- cumulative("probit")
  priors <- c(
    spread, prior(normal(1, 1), class = b),
    prior(normal(0, 0.5), class = b, dpar = disc), prior(normal(0, 0.75), class = sd, dpar = disc)
  )
}

iterations <- as.integer(arguments[3])
fit <- brm(formula, data, family, priors, iter = iterations, warmup = 1000, cores = 2, seed = 1, refresh = 0)
found <- posterior::summarise_draws(as_draws(fit, variable = "^(b|sd|cor)_", regex = TRUE))
message(sprintf("brms: lowest ESS %.0f, highest R-hat %.3f", min(found$ess_bulk), max(found$rhat)))
converged <- min(found$ess_bulk) >= 1000 && min(found$ess_tail) >= 500 && max(found$rhat) < 1.01
quit(status = if (converged) 0 else 3)
