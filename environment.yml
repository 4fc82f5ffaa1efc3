# For macOS, Windows and ARM Linux, where PyPI has no pynini wheels.
name: phonofsa
channels:
  - conda-forge
dependencies:
  - python>=3.11
  - pynini=2.1.7
  - pip
  - pip:
      - -e .[test]
