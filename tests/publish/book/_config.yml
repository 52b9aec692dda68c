title: Coins and their tossing
subtitle: A small book that uses all that a chapter can
author: The oldnew contributors
bibtex_bibfiles: [references.bib]
series: A
