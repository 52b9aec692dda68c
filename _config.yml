# Laid over the settings that all books share, in analysis/oldnew/publish/theme/config.yml.
title: Threat learning and memory across event boundaries
subtitle: An executable reproduction of a preprint by Baczkowski, Sakaki, Kalbe, Murayama and Schwabe
author: The oldnew contributors
bibtex_bibfiles: [book/references.bib]
# The paper's figures and tables keep their numbers; ours are A1, A2, ...
series: A
# The site shows their source, and an edit to one executes the chapters again.
packages: [oldnew, paper]
# The package's words for each decision, as filters for the prose.
filters: [oldnew.present.wording]
# At the top of each notebook to download.
how_to_run: |
  Get the book's source, which its colophon names, and put this file anywhere within it. Run `make lab` there, open the
  file, and choose *Run All Cells*. If `make book` has not done the fits yet, the first run takes some minutes. For raw
  data in a folder of your own, add `"data": "<folder>"` to the parameters below.
