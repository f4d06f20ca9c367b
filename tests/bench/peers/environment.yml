# Conda, because PyTorch's wheels on PyPI bring gigabytes of CUDA with them.
channels:
  - conda-forge
dependencies:
  - python=3.11
  - numpy=2.4.6
  - pillow=12.3.0
  - pytorch-cpu=2.13.0
  - torchvision=0.28.0=cpu*
  - pip
  - pip:
      - opencv-python-headless==4.13.0.92
      - pycocotools==2.0.11
      - timm==1.0.32
      - transformers==5.27.1
