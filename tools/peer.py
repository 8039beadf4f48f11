"""The benchmark's peer: RapidOCR's detector, then Telea. Usage: python tools/peer.py IMAGE OUT"""

import os
import sys
from pathlib import Path
from typing import Any

import cv2
import numpy as np

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # RapidOCR runs on ONNX Runtime


class Peer:
    def __init__(self, threads: int) -> None:
        from rapidocr import RapidOCR

        self.ocr: Any = RapidOCR(
            params={
                "Global.log_level": "error",
                "Global.use_cls": False,
                "Global.use_rec": False,
                "EngineConfig.onnxruntime.intra_op_num_threads": threads,
            }
        )

    def erase(self, image: np.ndarray) -> np.ndarray:
        boxes, mask = self.ocr(image).boxes, np.zeros(image.shape[:2], np.uint8)
        for box in [] if boxes is None else boxes:
            cv2.fillPoly(mask, [box.round().astype(np.int32)], (255,))
        return cv2.inpaint(image, mask, 3, cv2.INPAINT_TELEA)

    def erase_file(self, source: Path, folder: Path) -> None:
        cv2.imwrite(str(folder / source.name), self.erase(np.asarray(cv2.imread(str(source)))))


if __name__ == "__main__":
    Peer(cv2.getNumberOfCPUs()).erase_file(*map(Path, sys.argv[1:]))
