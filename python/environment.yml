# The tools that check the Python package and the exported files. .ci/python installs them.
# The tests of PettingZoo and sb3-contrib run only if those are on PYTHONPATH: see README.md.
channels: [conda-forge]
dependencies:
  - python=3.12
  - gymnasium=1.2
  - hatchling=1.32
  - mypy=1.20
  - numpy=2.5
  - onnx=1.21
  - onnxruntime=1.24
  - pillow=12
  - pip
  - pytest=9
  - pytorch-cpu=2.10
  - ruff=0.16
  - safetensors=0.8
  - stable-baselines3=2.7
  - tensorboard=2.20
