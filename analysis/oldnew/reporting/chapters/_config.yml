title: Recognition memory
subtitle: A hierarchical Bayesian analysis
author: Made with oldnew
bibtex_bibfiles: [references.bib]
how_to_run: |
  Open it in JupyterLab with a Python that has `oldnew`, and choose *Run All Cells*. It reads the saved fits from
  `folder`, so set that below to the report's folder, unless this file still lies in its `html/notebooks`.
filters: [oldnew.present.wording]
