"""Pretrained text encoders, run with ONNX Runtime."""
