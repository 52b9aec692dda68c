format: jb-book
root: book/index
parts:
  - caption: Main text
    chapters:
      - file: book/introduction
      - file: book/experiment
      - file: book/analysis
      - file: book/recognition
      - file: book/profiles
      - file: book/discussion
  - caption: Supplement
    chapters:
      - file: book/supplement/data-checks
      - file: book/supplement/two-high-threshold
      - file: book/supplement/clustering
      - file: book/supplement/mixture
      - file: book/supplement/membership
      - file: book/supplement/learning
      - file: book/supplement/gaussian-process
      - file: book/supplement/skin-conductance
      - file: book/supplement/one-high-threshold
      - file: book/supplement/signal-detection
      - file: book/supplement/comparison
  - caption: Audit
    chapters:
      - file: book/scorecard
  - caption: Beyond the paper
    chapters:
      - file: book/beyond/subgroups
      - file: book/beyond/confidence
      - file: book/beyond/time-and-shock
      - file: book/beyond/central-claim
      - file: book/beyond/other-samples
      - file: book/beyond/choices
      - file: book/beyond/mixed-model
      - file: book/beyond/calibration
      - file: book/beyond/planning
  - caption: Appendix
    chapters:
      - file: book/appendix/sampling
      - file: book/appendix/stan
      - file: book/figures
      - file: book/references
      - file: book/colophon
