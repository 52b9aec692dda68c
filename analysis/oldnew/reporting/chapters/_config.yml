title: Recognition memory
subtitle: A hierarchical Bayesian analysis
author: Made with oldnew
bibtex_bibfiles: [references.bib]
