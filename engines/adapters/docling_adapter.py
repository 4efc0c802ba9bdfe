"""Docling as a whole system: it finds the table in the crop, its structure and its text."""

from html import escape
from importlib.metadata import version
from io import BytesIO
from typing import Any

import torch
from common import Message, Started
from docling.datamodel.accelerator_options import AcceleratorOptions
from docling.datamodel.base_models import DocumentStream, InputFormat
from docling.datamodel.pipeline_options import (
    PdfPipelineOptions,
    RapidOcrOptions,
    TableStructureOptions,
)
from docling.document_converter import DocumentConverter, ImageFormatOption
from PIL import Image

PACKAGES = ("docling", "docling-ibm-models", "rapidocr", "torch")


def html(data: Any) -> str:
    # Its cells may overlap, and its grid says which one holds each place.
    rows = (
        "".join(
            f'<td rowspan="{cell.row_span}" colspan="{cell.col_span}">{escape(cell.text)}</td>'
            for col, cell in enumerate(cells)
            if (cell.start_row_offset_idx, cell.start_col_offset_idx) == (row, col)
        )
        for row, cells in enumerate(data.grid)
    )
    return "<table>" + "".join(f"<tr>{row}</tr>" for row in rows) + "</table>"


def start(threads: int, options: dict[str, str]) -> Started:
    cuda = options["device"] == "cuda"
    if cuda and not torch.cuda.is_available():
        raise RuntimeError("device=cuda needs a GPU, and a build of torch for CUDA")
    pipeline = PdfPipelineOptions(
        accelerator_options=AcceleratorOptions(num_threads=threads, device=options["device"]),
        # Left to itself, Docling takes whichever OCR engine is installed, or none.
        ocr_options=RapidOcrOptions(),
        table_structure_options=TableStructureOptions(mode=options["mode"]),
    )
    converter = DocumentConverter(format_options={InputFormat.IMAGE: ImageFormatOption(pipeline_options=pipeline)})
    converter.initialize_pipeline(InputFormat.IMAGE)

    def read(request: Message) -> Message:
        # Docling scales an image by the resolution that its file states.
        stream = BytesIO()
        with Image.open(request["image"]) as image:
            image.save(stream, "BMP", dpi=(request["dpi"], request["dpi"]))
        stream.seek(0)
        tables = converter.convert(DocumentStream(name="table.bmp", stream=stream)).document.tables
        if not tables:
            return {"cells": []}
        return {"html": html(max(tables, key=lambda table: table.prov[0].bbox.area()).data)}

    return {"returns": "table", "gpu": cuda, "versions": {name: version(name) for name in PACKAGES}}, read
