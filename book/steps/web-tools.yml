# Apart from environment.yml, so that a change here reinstalls no R and recompiles no kernel.
name: ownsake-web
channels:
  - conda-forge
dependencies:
  - nodejs=26
  - actionlint=1.7
  - shellcheck=0.11
