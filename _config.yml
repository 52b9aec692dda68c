# Laid over the settings that all books share, in analysis/oldnew/publish/theme/config.yml.
title: Threat learning and memory across event boundaries
subtitle: An executable reproduction of Baczkowski et al.
author: The oldnew contributors
bibtex_bibfiles: [book/references.bib]
# The paper's figures and tables keep their numbers; ours are A1, A2, ...
series: A
