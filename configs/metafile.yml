Collections:
  - Name: CTRNet
    Paper:
      Title: "Don't Forget Me: Accurate Background Recovery for Text Removal via Modeling Local-Global Context"
    README: README.md
    Task:
      - text removal
    Year: 2022
Models:
  - Name: lite
    In Collection: CTRNet
    Config: configs/lite.py
    Weights: projects/ctrnet/weights/lite.safetensors
    Results:
      - Task: Text Removal
        Dataset: SCUT-EnsText (6 pairs)
        Metrics:
          PSNR: 33.8
  - Name: pan_lite
    In Collection: CTRNet
    Config: configs/pan_lite.py
    Weights: projects/ctrnet/weights/pan_lite.safetensors
    Results: []
  - Name: document
    In Collection: CTRNet
    Config: configs/document.py
    Weights: projects/ctrnet/weights/document.safetensors
    Results:
      - Task: Text Removal
        Dataset: Held-out synthetic worksheets
        Metrics:
          Ink left (%): 5.4
          Print harmed (%): 1.8
