# For conda users: conda env create && conda activate oldnew && make book
# Conda supplies Python and the tools. `make` then installs the versions in requirements.lock, as for everyone.
name: oldnew
channels:
  - conda-forge
dependencies:
  - python>=3.11,<3.15
  - cxx-compiler
  - git
  - make
