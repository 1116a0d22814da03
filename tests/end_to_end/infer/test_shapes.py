"""Each shape rule gives its operator's shape, and only as far as that follows."""

import json
import random
import re

from support.harness import ROOT, GateTest, check
from support.model_writer import calling, findings_of, graph, node, one, source, tensor

IMAGE, NHWC = "f32[1,4,9,9]", "f32[1,9,9,4]"
LSTM = "tflite.UNIDIRECTIONAL_SEQUENCE_LSTM f32[2,7,3] " + "f32[5,3] " * 4
DECONVOLUTION = "tflite.TRANSPOSE_CONV i32[4]=[{},{},{},6] f32[6,3,3,4] " + NHWC
THRESHOLD = "onnx.qonnx.MultiThreshold"
INT, PAIR = "i32[]=1", "f32[2] f32[3] "

# fmt: off
RIGHT = [
    ("add f32[5,1,3] f32[4,1] -> f32[5,4,3]", {}),
    ("onnx.Sum f32[3] f32[2,1] f32[7,1,1] -> f32[7,2,3]", {}),
    ("tflite.ADD_N f32[2,3] f32[2,3] -> f32[2,3]", {}),
    ("onnx.BatchNormalization f32[2,3,4] f32[3] f32[3] f32[3] f32[3] -> f32[2,3,4] f32[3] f32[3]",
     {}),
    ("onnx.LayerNormalization f32[2,3,4] f32[3,4] -> f32[2,3,4] f32[2,1,1]", {"axis": 1}),
    (f"onnx.ai.onnx.preview.training.Adagrad f32[] i64[] {PAIR * 3} -> {PAIR * 2}", {}),
    ("torch.linear f32[2,7,3] f32[5,3] f32[5] -> f32[2,7,5]", {}),
    ("tflite.FULLY_CONNECTED f32[2,3,4] f32[5,6] - -> f32[4,5]", {}),
    ("tflite.FULLY_CONNECTED f32[2,3,4] f32[5,4] -> f32[2,3,5]", {"keepdims": 1}),
    ("matmul f32[7,1,2,3] f32[5,3,4] -> f32[7,5,2,4]", {}),
    ("matmul f32[3] f32[5,3,4] -> f32[5,4]", {}),
    ("onnx.Gemm f32[3,2] f32[4,3] f32[4] -> f32[2,4]", {"transA": 1, "transB": 1}),
    ("einsum f32[7,2,3] f32[7,3,4] -> f32[7,4,2]", {"equation": "...ij,...jk->...ki"}),
    ("tflite.SVDF f32[2,3] f32[8,3] f32[8,5] f32[4] f32[2,40] -> f32[2,4]", {"rank": 2}),
    (f"onnx.Conv {IMAGE} f32[6,2,3,3] f32[6] -> f32[1,6,4,5]",
     {"group": 2, "strides": [2, 2], "dilations": [2, 1], "pads": [1, 1, 1, 1]}),
    (f"tflite.CONV_2D {NHWC} f32[6,3,3,4] f32[6] -> f32[1,5,7,6]",
     {"auto_pad": "VALID", "strides": 1, "dilations": [2, 1]}),
    (f"tflite.DEPTHWISE_CONV_2D {NHWC} f32[1,3,3,8] -> f32[1,5,3,8]",
     {"auto_pad": "SAME", "strides": [2, 3]}),
    (f"onnx.ConvTranspose {IMAGE} f32[4,3,3,3] -> f32[1,3,18,17]",
     {"strides": [2, 2], "pads": [1, 1, 1, 1], "output_padding": [1, 0]}),
    (f"conv2d {IMAGE} f32[6,4,3,3] -> f32[1,6,5,5]", {"stride": 2, "padding": 1}),
    (f"convtranspose2d {IMAGE} f32[4,3,3,3] -> f32[1,3,17,17]",
     {"stride": 2, "padding": 1, "groups": 1}),
    (f"avg_pool2d {IMAGE} -> f32[1,4,4,4]", {"kernel_size": 3, "stride": 2, "padding": "valid"}),
    ("slice f32[9,9] -> f32[3,9]", {"starts": [1], "ends": [4]}),
    (f"torch.max_pool2d {IMAGE} -> f32[1,4,4,4]", {"kernel_size": 2}),
    (f"onnx.MaxPool {IMAGE} -> f32[1,4,5,5] i64[1,4,5,5]",
     {"kernel_shape": [2, 2], "strides": [2, 2], "ceil_mode": 1}),
    (f"onnx.GlobalAveragePool {IMAGE} -> f32[1,4,1,1]", {}),
    (f"onnx.Resize {IMAGE} - f32[4]=[1,1,2,0.5] -> f32[1,4,18,4]", {}),
    (f"tflite.RESIZE_BILINEAR {NHWC} i32[2]=[5,6] -> f32[1,5,6,4]", {}),
    (f"onnx.CenterCropPad {IMAGE} i64[2]=[5,12] -> f32[1,4,5,12]", {"axes": [2, 3]}),
    (f"onnx.DepthToSpace {IMAGE} -> f32[1,1,18,18]", {"blocksize": 2}),
    (f"tflite.SPACE_TO_DEPTH {NHWC} -> f32[1,3,3,36]", {"blocksize": 3}),
    ("tflite.BATCH_TO_SPACE_ND f32[4,2,2,3] i32[2]=[2,2] i32[2,2]=[0,1,0,0] -> f32[1,3,4,3]", {}),
    (f"tflite.SPACE_TO_BATCH_ND {NHWC} i32[2]=[2,3] i32[2,2]=[0,1,0,0] -> f32[6,5,3,4]", {}),
    ("tflite.MEAN f32[2,3,4] i32[2]=[0,-1] -> f32[3]", {}),
    ("onnx.ReduceSum f32[2,3,4] -> f32[1,1,1]", {}),
    ("onnx.TopK f32[2,9] i64[1]=[3] -> f32[2,3] i64[2,3]", {}),
    ("onnx.Reshape f32[2,3,4] i64[3]=[0,-1,2] -> f32[2,6,2]", {}),
    ("torch.flatten f32[2,3,4] -> f32[2,12]", {"start_dim": 1}),
    ("onnx.Flatten f32[2,3,4] -> f32[6,4]", {"axis": 2}),
    ("tflite.SQUEEZE f32[1,3,1] -> f32[3]", {}),
    ("onnx.Unsqueeze f32[3,4] i64[2]=[-1,0] -> f32[1,3,4,1]", {}),
    ("onnx.Transpose f32[2,3,4] -> f32[4,3,2]", {}),
    ("torch.transpose f32[2,3,4] -> f32[2,4,3]", {"dim0": 1, "dim1": -1}),
    ("onnx.Concat f32[2,3] f32[2,4] -> f32[2,7]", {"axis": -1}),
    ("torch.stack f32[3,4] f32[3,4] -> f32[3,2,4]", {"dim": 1}),
    (f"tflite.SPLIT_V f32[2,9] i32[2]=[-1,2] {INT} -> f32[2,7] f32[2,2]", {"count": 2}),
    ("tflite.UNPACK f32[3,2] -> f32[3] f32[3]", {"count": 2, "axis": 1}),
    ("onnx.Slice f32[9,9] i64[1]=[-1] i64[1]=[0] i64[1]=[1] i64[1]=[-3] -> f32[9,3]", {}),
    ("tflite.SLICE f32[9,9] i32[2]=[2,3] i32[2]=[4,-1] -> f32[4,6]", {}),
    ("tflite.STRIDED_SLICE f32[9,9] i32[2]=[2,3] i32[2]=[3,0] i32[2]=[1,2] -> f32[3]",
     {"shrink_axis_mask": 1, "end_mask": 2}),
    ("torch.narrow f32[9,9] -> f32[9,4]", {"dim": 1, "start": 2, "length": 4}),
    ("onnx.Gather f32[2,9,4] i64[5,6] -> f32[2,5,6,4]", {"axis": 1}),
    ("tflite.GATHER_ND f32[2,9,4] i32[5,2] -> f32[5,4]", {}),
    ("onnx.Compress f32[2,9] bool[9] -> f32[2,?]", {"axis": 1}),
    ("tflite.WHERE bool[2,9,4] -> i64[?,3]", {}),
    ("onnx.Pad f32[2,3] i64[4]=[1,0,2,-1] -> f32[5,2]", {}),
    ("torch.pad f32[2,3] -> f32[2,6]", {"pad": [1, 2]}),
    ("tflite.TILE f32[2,3] i32[2]=[3,2] -> f32[6,6]", {}),
    ("onnx.Expand f32[3,1] i64[3]=[2,1,6] -> f32[2,3,6]", {}),
    ("onnx.OneHot i64[2,3] i64[]=7 f32[2] -> f32[2,7,3]", {"axis": 1}),
    ("tflite.FILL i32[2]=[2,3] f32[] -> f32[2,3]", {}),
    ("tflite.SCATTER_ND i32[4,1] f32[4] i32[1]=[8] -> f32[8]", {}),
    ("tflite.RANGE i32[]=9 i32[]=2 i32[]=-3 -> i32[3]", {}),
    ("onnx.Shape f32[2,3,4] -> i64[2]", {"start": 1}),
    ("onnx.LSTM f32[7,2,3] f32[1,20,3] f32[1,20,5] -> f32[7,1,2,5] f32[1,2,5]", {}),
    (f"{LSTM}{'f32[5,4] ' * 4}-> f32[2,7,4]", {}),
    (f"{LSTM}{'f32[5] ' * 4}-> f32[2,7,5]", {}),
    ("onnx.RoiAlign f32[1,3,9,9] f32[5,4] i64[5] -> f32[5,3,2,1]", {"output_height": 2}),
    ("onnx.GRU f32[2,7,3] f32[1,15,3] f32[1,15,5] f32[1,30] - f32[2,1,5] -> f32[2,7,1,5]",
     {"hidden_size": 5, "layout": 1}),
    ("onnx.ScatterND f32[8,3] i64[4,1] f32[4,3] -> f32[8,3]", {}),
    ("onnx.ScatterElements f32[8,3] i64[4,2] f32[4,2] -> f32[8,3]", {}),
    ("onnx.GatherElements f32[8,3] i64[4,2] -> f32[4,2]", {}),
    ("onnx.DequantizeLinear i8[8,3] f32[8] i8[8] -> f32[8,3]", {"axis": 0}),
    ("onnx.DequantizeLinear i8[8,4] f32[8,2] -> f32[8,4]", {"block_size": 2}),
    ("onnx.QuantizeLinear f32[8] f32[1] i8[] -> i8[8]", {}),
    ("onnx.RMSNormalization f32[2,3,4] f32[12] -> f32[2,3,4]", {"axis": 1}),
    ("onnx.PRelu f32[3,1] f32[4] -> f32[3,4]", {}),
    ("torch.clamp f32[3] f32[2,3] -> f32[2,3]", {}),
    ("torch.linear f32[2,7,3] f32[3] -> f32[2,7]", {}),
    ("tflite.PAD f32[2] i16[1,2]=[1,2] -> f32[5]", {}),
    ("tflite.FILL i32[1]=[2] u8[] -> u8[2]", {}),
    ("onnx.MaxPool f32[1,2,2] -> f32[1,2,1]", {"kernel_shape": [3], "strides": [2]}),
    ("torch.max_pool1d f32[1,2,2] -> f32[1,2,1]", {"kernel_size": 3, "ceil_mode": 1}),
    ("onnx.MaxUnpool f32[1,2,3] i64[1,2,3] -> f32[1,2,6]", {"kernel_shape": [2], "strides": [2]}),
    ("onnx.Add f32[2,3,4] f32[3] -> f32[2,3,4]", {"broadcast": 1, "axis": 1}),
    (f"{DECONVOLUTION.format(1, 20, 19)} -> f32[1,20,19,6]", {"auto_pad": "VALID", "strides": 2}),
    (f"{DECONVOLUTION.format(1, 17, 18)} -> f32[1,17,18,6]", {"auto_pad": "SAME", "strides": 2}),
    ("tflite.DYNAMIC_UPDATE_SLICE f32[4,5] f32[4,2] i32[2] -> f32[4,5]", {}),
    ("onnx.RNN f32[7,2,3] f32[2,5,3] f32[2,5,5] -> f32[7,2,2,5]", {"direction": "bidirectional"}),
    (f"onnx.GridSample {IMAGE} f32[1,5,6,2] -> f32[1,4,5,6]", {}),
    ("onnx.DFT f32[2,10,1] -> f32[2,6,2]", {"axis": 1, "onesided": 1}),
    ("onnx.STFT f32[1,128,1] i64[]=8 f32[16] -> f32[1,15,9,2]", {}),
    ("onnx.Unique f32[4,3] -> f32[?,3]", {"axis": 0}),
    ("onnx.ReverseSequence f32[4,3] i64[3] -> f32[4,3]", {}),
    ("onnx.TfIdfVectorizer i32[2,6] -> f32[2,4]",
     {"ngram_indexes": [3, 0], "ngram_counts": [0], "mode": "TF", "max_skip_count": 0,
      "min_gram_length": 1, "max_gram_length": 1}),
    (f"{THRESHOLD} {IMAGE} f32[4,3] -> {IMAGE}", {"out_dtype": "UINT2"}),
    (f"{THRESHOLD} {IMAGE} f32[1,3] -> {IMAGE}", {"out_dtype": "UINT2"}),
    (f"{THRESHOLD} {NHWC} f32[4,3] -> {NHWC}", {"out_dtype": "UINT2", "data_layout": "NHWC"}),
    (f"onnx.qonnx.Quant {IMAGE} f32[4,1,1] f32[] f32[]=4 -> {IMAGE}", {"signed": 1, "narrow": 0}),
    ("onnx.qonnx.BipolarQuant f32[4] f32[1,1] -> f32[4]", {}),
]

# Operands and attributes that make no sense, with words of the finding.
WRONG = [
    ("tflite.ADD_N f32[2,3] f32[3]", {}, "one shape"),
    ("onnx.BatchNormalization f32[2,3,4] f32[3] f32[4] f32[3] f32[3]", {}, "each channel"),
    ("torch.linear f32[2,3] f32[5,4]", {}, "input features"),
    ("torch.linear f32[2,3] f32[5,3] f32[4]", {}, "a bias"),
    ("tflite.FULLY_CONNECTED f32[2,3] f32[5,4]", {}, "whole rows"),
    ("tflite.SVDF f32[2,3] f32[8,3] f32[7,5]", {"rank": 2}, "over time"),
    ("tflite.SVDF f32[2,3] f32[8,3] f32[8,5] f32[8]", {"rank": 2}, "each unit"),
    ("tflite.SVDF f32[2,3] f32[8,3] f32[8,5] - f32[2,20]", {"rank": 2}, "the state"),
    ("torch.batch_norm f32[2,3,4] f32[3] f32[4]", {}, "pattern"),
    ("matmul f32[7,2,3] f32[5,3,4]", {}, "one must be 1"),
    ("onnx.Gemm f32[2,3] f32[3,4] f32[3]", {}, "broadcast"),
    ("onnx.Gemm f32[7,2,3] f32[3,4]", {}, "2 dimensions"),
    ("einsum f32[2,3] f32[4,5]", {"equation": "ij,jk"}, "one label"),
    ("einsum f32[2,3]", {"equation": "ij->k"}, "'k'"),
    (f"onnx.Conv {IMAGE} f32[6,3,3,3]", {}, "groups"),
    (f"onnx.Conv {IMAGE} f32[6,4,3,3] f32[4]", {}, "output channel"),
    (f"onnx.Conv {IMAGE} f32[6,4,11,3]", {}, "window spans 11"),
    (f"onnx.Conv {IMAGE} f32[6,4,3,3]", {"kernel_shape": [5, 5]}, "weight's window"),
    (f"onnx.ConvTranspose {IMAGE} f32[3,4,3,3]", {}, "channels"),
    (f"onnx.Resize {IMAGE} - f32[4]=[1,1,2,0]", {}, "above 0"),
    (f"onnx.SpaceToDepth {IMAGE}", {"blocksize": 2}, "multiple of 2"),
    ("tflite.MEAN f32[2,3] i32[]=2", {}, "from -2 to 1"),
    ("onnx.Softmax f32[2,3]", {"axis": 2}, "[2, 3]"),
    ("onnx.Reshape f32[2,3] i64[2]=[-1,-1]", {}, "one -1"),
    ("onnx.Squeeze f32[2,3] i64[1]=[0]", {}, "not 1"),
    ("onnx.Concat f32[2,3] f32[4,4]", {"axis": 1}, "only on axis 1"),
    ("onnx.Split f32[9] i64[1]=[4]", {}, "add up to 9"),
    ("tflite.SLICE f32[9] i32[1]=[6] i32[1]=[4]", {}, "beyond the 9"),
    ("onnx.Slice f32[9] i64[1]=[0] i64[1]=[4] - i64[1]=[0]", {}, "cannot be 0"),
    ("onnx.Gather f32[9] i64[]=9", {}, "only 9"),
    ("onnx.Pad f32[2,3] i64[2]=[1,1]", {}, "4 entries"),
    ("onnx.Expand f32[3] i64[1]=[4]", {}, "broadcast"),
    ("onnx.Det f32[2,3]", {}, "pattern"),
    (f"onnx.ConvTranspose {IMAGE} i64[4,3,3,3]", {}, "is int64"),
    ("onnx.InstanceNormalization f32[2,3,4] i64[3] f32[3]", {}, "is int64"),
    ("onnx.LSTM f32[7,2,3] f32[1,20,3] i64[1,20,5]", {}, "is int64"),
    ("onnx.PRelu f32[3] i64[3]", {}, "is int64"),
    ("onnx.ScatterND f32[8] f32[4,1] f32[4]", {}, "is float32"),
    ("onnx.ScatterElements f32[8] i64[4] i64[4]", {}, "is int64"),
    (f"onnx.GridSample {IMAGE} i64[1,5,5,2]", {}, "is int64"),
    ("onnx.SequenceAt f32[2] i64[]", {}, "takes sequence"),
    ("onnx.Sigmoid i8[2]", {}, "is int8"),
    ("onnx.Sqrt i64[2]", {}, "is int64"),
    ("onnx.Mul bool[2] bool[2]", {}, "is bool"),
    ("onnx.Abs bool[2]", {}, "is bool"),
    ("tflite.SELECT bool[] f32[] f32[2]", {}, "pattern"),
    ("onnx.Not f32[2]", {}, "takes bool"),
    ("onnx.Conv i8[1,4,9,9] i8[6,4,3,3]", {}, "is int8"),
    ("onnx.MatMulInteger f32[2,3] i8[3,4]", {}, "is float32"),
    ("onnx.DequantizeLinear f32[2] f32[]", {}, "is float32"),
    ("onnx.Slice f32[9] f32[1] i64[1]", {}, "is float32"),
    ("onnx.Expand f32[3] f32[1]", {}, "takes int64"),
    ("onnx.Equal f32[2]", {}, "takes 2"),
    ("onnx.BatchNormalization f32[2,3] f32[3] f32[3]", {}, "takes 5"),
    ("onnx.Reshape f32[2,3]", {}, "the operand 'shape'"),
    ("onnx.Unsqueeze f32[2,3]", {}, "no 'axes'"),
    ("onnx.Concat f32[2] f32[2]", {}, "the attribute 'axis'"),
    (f"onnx.MaxPool {IMAGE}", {}, "no 'kernel_shape'"),
    ("onnx.Concat f32[] f32[]", {"axis": 0}, "at least 1"),
    ("onnx.Split f32[9]", {"num_outputs": 3}, "has 1 result"),
    ("onnx.DequantizeLinear i8[8,3] f32[8]", {}, "each channel"),
    ("onnx.LayerNormalization f32[2,3,4] f32[3]", {}, "broadcast"),
    (f"onnx.PRelu {IMAGE} f32[4]", {}, "one must be 1"),
    ("onnx.Clip f32[4] f32[4]", {}, "one element"),
    ("onnx.Trilu f32[4]", {}, "at least 2"),
    ("onnx.Tile f32[2,3] i64[1]=[2]", {}, "2 entries"),
    (f"onnx.Resize {IMAGE} - f32[2]=[2,2]", {}, "4 entries"),
    ("onnx.ScatterND f32[8,3] i64[4,1] f32[4]", {}, "select [4, 3]"),
    ("onnx.ScatterElements f32[8] i64[4] f32[5]", {}, "select [4]"),
    ("onnx.GatherElements f32[8,3] i64[4]", {}, "2 dimensions"),
    ("tflite.GATHER f32[2,9] i32[3,4]", {"axis": 1, "batch_dims": 1}, "batch axes"),
    ("tflite.BATCH_MATMUL f32[2,3] f32[3]", {}, "at least 2"),
    ("onnx.LSTM f32[7,2,3] f32[1,20,3] f32[1,20,5]", {"hidden_size": 4}, "pattern"),
    ("onnx.LSTM f32[7,2,3] f32[1,15,3] f32[1,15,5]", {}, "pattern"),
    ("onnx.LSTM f32[7,2,3] f32[1,20,3] f32[1,20,5] - - f32[1,1,5]", {}, "pattern"),
    ("onnx.RNN f32[7,2,3] f32[1,5,3] f32[1,5,5] f32[1,5]", {}, "pattern"),
    ("torch.softmax f32[2,3]", {"dim": 2}, "[2, 3]"),
    ("onnx.Cast f32[2]", {}, "no 'dtype'"),
    ("onnx.Einsum f32[2]", {}, "no 'equation'"),
    ("onnx.Einsum f32[2]", {"equation": "i->ii"}, "'i' twice"),
    ("onnx.LSTM f32[7,2,3] f32[2,20,3] f32[2,20,5]", {}, "D=direction"),
    ("onnx.GRU f32[7,2,3] f32[1,15,3] f32[1,15,5]", {"direction": "bidirectional"}, "D=direction"),
    ("onnx.RNN f32[7,2,3] f32[1,5,3] f32[1,5,5]", {"direction": "back"}, "reverse"),
    ("onnx.Slice f32[9,9] i64[2]=[0,0] i64[2]=[4,4] i64[2]=[1,-1]", {}, "axis twice"),
    ("onnx.Softmax f32[]", {}, "at least 1"),
    ("onnx.ArgMax f32[]", {}, "at least 1"),
    ("onnx.ArgMax f32[2]", {"keepdims": 2}, "from 0 to 1"),
    ("onnx.ArgMax f32[2]", {"keepdims": 0.5}, "takes int"),
    ("tflite.SOFTMAX f32[]", {}, "at least 1"),
    ("tflite.ARG_MAX f32[] i32[]=0", {}, "at least 1"),
    ("onnx.MaxPool f32[1,2,2]", {"kernel_shape": [4]}, "window spans 4"),
    ("onnx.MaxPool f32[1,2,2]", {"kernel_shape": [1], "auto_pad": "FULL"}, "SAME_UPPER"),
    ("torch.max_pool1d f32[1,2,2]", {"kernel_size": 3}, "window spans 3"),
    ("torch.add f32[2] f32[2] f32[2]", {}, "takes 2"),
    ("onnx.Add f32[2,3,4] f32[3]", {"broadcast": 1}, "first operand's sizes"),
    ("onnx.DequantizeLinear i8[8,4] f32[8,3]", {"block_size": 2}, "each block"),
    ("onnx.DequantizeLinear i8[8] f32[] u8[]", {}, "is uint8"),
    ("onnx.SoftmaxCrossEntropyLoss f32[2,3] i64[2] i64[3]", {}, "is int64"),
    ("onnx.BitCast f32[2]", {"dtype": "int8"}, "equally wide"),
    ("onnx.DFT f32[2,10,2]", {"onesided": 1}, "real signal"),
    ("onnx.ReverseSequence f32[4,3] i64[4]", {}, "each sequence"),
    (f"onnx.GridSample {IMAGE} f32[1,5,5,3]", {}, "a coordinate"),
    (f"onnx.ai.onnx.preview.training.Adagrad f32[] i64[] {PAIR * 2}", {}, "takes 3 operands"),
    ("tflite.DYNAMIC_UPDATE_SLICE f32[4,5] f32[5,2] i32[2]", {}, "larger than the input"),
    (DECONVOLUTION.format(1, 21, 19), {"auto_pad": "VALID", "strides": 2}, "from 19 to 20"),
    (DECONVOLUTION.format(1, 18, 16), {"auto_pad": "SAME", "strides": 2}, "from 17 to 18"),
    (DECONVOLUTION.format(2, 9, 9), {"auto_pad": "SAME", "strides": 1}, "batch of 1"),
    (f"tflite.DEPTHWISE_CONV_2D {NHWC} f32[2,3,3,4]", {}, "1 _ _ _"),
    (f"tflite.CONV_2D {NHWC} f32[6,3,3,4] i32[6]", {}, "is int32"),
    ("tflite.FULLY_CONNECTED i8[2,3] f32[5,3]", {}, "is float32"),
    (f"{THRESHOLD} {IMAGE} f32[9,3]", {"out_dtype": "UINT2"}, "each channel"),
    (f"{THRESHOLD} {NHWC} f32[9,3]", {"out_dtype": "UINT2", "data_layout": "NHWC"}, "each channel"),
    (f"{THRESHOLD} {IMAGE}", {"out_dtype": "UINT2"}, "takes 2"),
    (f"onnx.qonnx.BipolarQuant {IMAGE} f32[4]", {}, "broadcast"),
    ("onnx.qonnx.Quant f32[4] f32[] f32[] f32[]=0", {"signed": 1, "narrow": 0}, "from 1 up"),
]

# What may be wrong for all that hwgate can tell, with words of the reason that it lists.
UNCHECKED = [
    ("onnx.MatMulInteger i8[2,3] i8[3,4] i8[7] -> i32[2,4]", {}, "shape of 'data_in_2'"),
    ("tflite.INSTANCE_NORM f32[2,3] bool[3] -> f32[2,3]", {}, "type of 'data_in_1'"),
    ("torch.linear f32[2,3] f32[5,3] f32? -> f32[2,5]", {}, "shape of 'data_in_2' is not known"),
    ("onnx.Add f32[2] ?[2] -> f32[2]", {}, "type of 'data_in_1' is not known"),
    ("torch.mul f32[2] i64[2] -> bool[2]", {}, "result's type"),
    ("onnx.Cast f32[2] -> i8[2]", {"dtype": "?"}, "type that it names"),
    ("onnx.CumSum f32[2] i64[] -> f32[2]", {}, "an axis"),
    ("torch.flip f32[2] -> f32[2]", {"dims": [5]}, "the axes of torch.flip"),
    ("onnx.SequenceInsert sequence? i64[2] -> sequence?", {}, "what a sequence"),
    ("onnx.Tile-1 f32[2] f32[] f32[] -> f32[9]", {}, "no shape rule"),
    ("relu f32[?,2] -> f32[7,2]", {}, "do not follow"),
    ("relu i8[2]@?:0 -> i8[2]", {}, "scales or sizes"),
    ("ones -> f32[2]", {"size": [3]}, "the arguments of ones"),
    ("matrix_vector i8[2] -> i8[9]", {}, "no shape rule"),
    ("relu f32[2]=? -> f32[2]", {}, "its size was not checked"),
]
# fmt: on

SIZE = re.compile(r"(?<=[\[,])\d+(?=[\d,?]*\](?: |$))")
SHAPE = re.compile(r"(?<=\w)\[[\d,]*\](?= |$)")


def each_replaced(pattern, text, replace):
    return [text[: m.start()] + replace(m[0]) + text[m.end() :] for m in pattern.finditer(text)]


def each_value_unknown(operands):
    return each_replaced(re.compile(r"=\S+"), operands, lambda _: "")


def reshaped_by_shape(result):
    """y = x.reshape(x.shape[0], 2 * x.shape[1], -1), as exporters write it."""
    return graph(
        source("x", "f32[5,3,8]"),
        source("first_two", "i64[2]=[0,1]"),
        source("factors", "i64[2]=[1,2]"),
        source("rest", "i64[1]=[-1]"),
        node("shape", "onnx.Shape", ["x"], ["?"]),
        node("sizes", "onnx.Gather", ["shape", "first_two"], ["?"]),
        node("scaled", "onnx.Mul", ["sizes", "factors"], ["?"]),
        node("target", "onnx.Concat", ["scaled", "rest"], ["?"], axis=0),
        node("y", "onnx.Reshape", ["x", "target"], [result]),
    )


def squeezing_branch(condition):
    """Its branch can only take a first size of 1, and gets 3."""
    squeeze = graph(source("v", "??"), node("w", "onnx.Squeeze", ["v"], ["?"], axes=0), name="then")
    return graph(
        source("x", "i64[3]"),
        source("one", "i64[1]=[1]"),
        source("flag", "bool[]"),
        node("shape", "onnx.Shape", ["x"], ["?"]),
        node("is_one", "onnx.Equal", ["shape", "one"], ["?"]),
        node("y", "if", [condition, "x"], ["?"], then="then", **{"else": "else"}),
        subgraphs=[inner(squeeze), inner(graph(source("v", "??"), name="else"))],
    )


def inner(made):
    return {key: value for key, value in made.items() if key != "version"}


def repeating(op, result):
    """A while whose subgraphs state no shapes, and whose body gives op(v, v)."""
    test = graph(source("v", "??"), source("go", "bool[]=[true]"), name="test")
    body = graph(source("v", "??"), node("w", op, ["v", "v"], ["?"], axis=0), name="body")
    made = one(f"while f32[3] -> {result}", condition="test", body="body")
    return made | {"subgraphs": [inner(test), inner(body)]}


class Shapes(GateTest):
    def assert_rules(self, models, *rules):
        for model, found in zip(models, findings_of(self, models), strict=True):
            self.assertEqual([f["rule"] for f in found], list(rules), (model, found))
            self.assertTrue(all("y" in f["nodes"] and f["help"] for f in found), found)

    def test_the_right_shapes_pass(self):
        self.assert_rules([one(line, **attributes) for line, attributes in RIGHT])

    def test_any_other_size_or_rank_fails(self):
        models = []
        for line, attributes in RIGHT:
            operands, results = line.split("->")
            changed = each_replaced(SIZE, results, lambda size: str(int(size) + 1))
            changed += each_replaced(SHAPE, results, lambda shape: shape.replace("[", "[1,"))
            self.assertTrue(changed, line)
            models += [one(f"{operands}->{wrong}", **attributes) for wrong in changed]
        self.assert_rules(models, "result-shape")

    def test_what_is_unknown_causes_no_error(self):
        models = []
        for line, attributes in RIGHT:
            changed = each_replaced(SIZE, line, lambda _: "?")
            changed += each_replaced(SHAPE, line, lambda _: "?")
            models += [one(vague, **attributes) for vague in changed + each_value_unknown(line)]
        self.assert_rules(models)

    def test_a_vector_may_be_resized_by_a_list_of_unknown_length(self):
        self.assert_rules([one("onnx.Resize f32[4] - - i64? -> f32[8]")])

    def test_where_runtimes_differ_either_size_passes(self):
        backwards = "onnx.Slice f32[3] i64[1]=[{}] i64[1]=[{}] - i64[1]=[-1] -> f32[{}]"
        slices = [(-5, -9, 0), (-5, -9, 1), (2, 2**63 - 1, 0), (2, 2**63 - 1, 3)]
        self.assert_rules([one(backwards.format(*each)) for each in slices])
        sparse = "onnx.ConvTranspose f32[1,2,2] f32[2,3,1] -> f32[1,3,{}]"
        self.assert_rules([one(sparse.format(n), strides=3, auto_pad="SAME_UPPER") for n in (4, 6)])

    def test_a_select_may_mix_scalars_and_vectors_of_one(self):
        self.assert_rules([one("tflite.SELECT bool[1] f32[] f32[1] -> f32[1]")])

    def test_a_value_that_overflows_its_type_is_unknown(self):
        made = graph(
            source("x", "f32[5]"),
            source("start", "i32[1]=[0]"),
            source("largest", f"i64[1]=[{2**63 - 1}]"),
            node("end", "onnx.Cast", ["largest"], ["i32[1]"], dtype="int32"),
            node("y", "onnx.Slice", ["x", "start", "end"], ["f32[4]"]),
        )
        self.assert_rules([made])

    def test_a_torch_cast_gives_the_type_that_it_names(self):
        casts = [("float i64[2]", {}), ("type_as i64[2] f32[9]", {})]
        casts += [(f"{name} i32[2]", {"data_in_1": "float32"}) for name in ("to", "view_dtype")]
        self.assert_rules([one(f"torch.{line} -> f32[2]", **more) for line, more in casts])
        wrong = [one(f"torch.{line} -> f16[2]", **more) for line, more in casts]
        self.assert_rules(wrong, "result-type")

    def test_a_plain_operator_that_leaves_out_a_main_setting_may_have_any(self):
        line = f"conv2d {IMAGE} f32[6,4,3,3] -> f32[1,6,2,2]"
        self.assert_rules([one(line), one(line, stride=2), one(line, padding=0)])

    def test_operands_that_make_no_sense(self):
        models = [one(f"{line} -> ?", **attributes) for line, attributes, _ in WRONG]
        for (line, _, words), found in zip(WRONG, findings_of(self, models), strict=True):
            self.assertEqual([f["severity"] for f in found], ["error"], line)
            self.assertIn(words, f"{found[0]['message']}\n{found[0]['help']}", line)

    def test_what_no_rule_covers_is_listed_as_unchecked(self):
        for line, attributes, words in UNCHECKED:
            outcome = check(self.write("model.json", json.dumps(one(line, **attributes))))
            self.assertEqual(outcome.findings, [], line)
            self.assertIn(words, "\n".join(entry["reason"] for entry in outcome.unchecked), line)

    def test_what_the_rules_cover_is_not_listed(self):
        partly = ("onnx.Compress", "onnx.Unique", "onnx.ai")
        rows = [row for row in RIGHT if row[0].startswith(("onnx.", "tflite.CONV", "torch."))]
        rows = [row for row in rows if not row[0].startswith(partly)]
        names = [
            self.write(f"{i}.json", json.dumps(one(line, **more)))
            for i, (line, more) in enumerate(rows)
        ]
        self.assertEqual(check(*names).unchecked, [])

    def test_torch_may_put_a_factor_between_the_operands_of_a_sum(self):
        sums = [f"torch.{name} f32[3] - f32[2,1] -> f32[2,{{}}]" for name in ("add", "sub")]
        self.assert_rules([one(line.format(3), data_in_1=2) for line in sums])
        self.assert_rules([one(line.format(1), data_in_1=2) for line in sums], "result-shape")

    def test_a_scan_takes_and_gives_a_slice_in_each_round(self):
        def scan(operands, results, **axes):
            body = {"body": "f32[2] f32[3] -> f32[2] f32[4]"}
            return calling(f"onnx.Scan {operands} -> {results}", body, num_scan_inputs=1, **axes)

        across = {"scan_input_axes": [1], "scan_output_axes": [-1]}
        self.assert_rules([scan("f32[2] f32[7,3]", "f32[2] f32[7,4]")])
        self.assert_rules([scan("f32[2] f32[3,7]", "f32[2] f32[4,7]", **across)])
        self.assert_rules([scan("f32[2] f32[7,3]", "f32[2] f32[6,4]")], "result-shape")
        self.assert_rules([scan("f32[2] f32[3,7]", "? ?")], "operand-shape")

    def test_data_lies_within_its_type(self):
        right = ["i8[2]=[-128,127]", "u4[1]=[15]", "f16[1]=[65504]", f"u64[1]=[{2**64 - 1}]"]
        wrong = ["i8[1]=[-129]", "u4[1]=[16]", "i32[1]=[0.5]", "bool[1]=[2]", "f16[1]=[70000]"]
        wrong.append(f"u8[100]={[0] * 99 + [-1]}".replace(" ", ""))
        self.assert_rules([graph(source("y", text)) for text in right])
        self.assert_rules([graph(source("y", text)) for text in wrong], "constant-range")

    def test_a_shape_that_the_model_computes(self):
        self.assert_rules([reshaped_by_shape("f32[5,6,4]")])
        self.assert_rules([reshaped_by_shape("f32[5,12,2]")], "result-shape")

    def test_results_of_subgraphs(self):
        branches = {"then": "-> f32[2,3]", "else": "-> f32[2,4]"}
        steps = {"body": "i64[] bool[] f32[2] -> bool[] f32[2] f32[5]"}

        def models(size):
            return [
                calling(f"if bool[] -> f32[{size},4]", branches),
                calling(f"call f32[9] -> f32[{size}]", {"callee": "f32[9] -> f32[2]"}),
                calling(f"loop i64[] - f32[2] -> f32[{size}] f32[7,5]", steps),
                repeating("add", f"f32[{size + 1}]"),
            ]

        self.assert_rules(models(2))
        self.assert_rules(models(6), "result-shape")

    def test_a_wrong_result_is_reported_where_it_is_made_and_not_where_it_is_read(self):
        for result, rule in (("f32[3]", "result-shape"), ("i32[2]", "result-type")):
            made = one(f"relu f32[2] -> {result}")
            reader = node("z", "relu", ["y"], ["f32[2]"])
            reader["common"]["args"]["data_in_0"] |= tensor("f32[2]")
            self.assert_rules([graph(*made["nodes"], reader)], rule)

    def test_a_wrong_shape_is_not_passed_on(self):
        later = node("z", "relu", ["y"], ["?"]), node("w", "add", ["z", "x0"], ["f32[2]"])
        self.assert_rules([graph(*one("relu f32[2] -> f32[3]")["nodes"], *later)], "result-shape")

    def test_the_only_caller_passes_the_shape_that_its_callee_states(self):
        wrong = calling("call f32[8] -> ?", {"callee": "f32[9] -> f32[2]"})
        self.assert_rules([wrong], "subgraph-signature")

    def test_what_did_not_follow_is_listed_as_unchecked(self):
        made = graph(
            source("x", "f32[2,3]"),
            source("sizes", "i64[2]"),
            node("known", "onnx.Relu", ["x"], ["?"]),
            node("dynamic", "onnx.Reshape", ["known", "sizes"], ["f32[3,2]"]),
            node("foreign", "onnx.com.example.Block", ["dynamic", "nowhere"], ["f32[9]"]),
        )
        outcome = check(self.write("model.json", json.dumps(made)))
        self.assertEqual(
            outcome.brief,
            [
                ("warning", "unknown-operator", ["foreign"]),
                ("error", "dangling-input", ["foreign"]),
            ],
        )
        counts = ("inferred_nodes", "has_hardware")
        self.assertEqual([outcome.summary[count] for count in counts], [1, False])
        self.assertEqual(outcome.unchecked_nodes("shapes"), ["dynamic", "foreign"])

    def test_a_value_may_grow_in_a_loop(self):
        self.assert_rules([repeating("concat", "f32[48]")])

    def test_a_branch_that_a_shape_rules_out_is_not_held_to_that_shape(self):
        guarded, unguarded = findings_of(self, [squeezing_branch(c) for c in ("is_one", "flag")])
        self.assertEqual(guarded, [])
        self.assertEqual(
            [(f["rule"], f["nodes"]) for f in unguarded], [("invalid-attribute", ["w"])]
        )

    def test_every_operator_survives_any_operands(self):
        table = "".join(path.read_text() for path in (ROOT / "src/ir/ops").glob("*.def"))
        names = [
            f"{dialect}.{name}"
            for dialect, strings in re.findall(r'\.(tflite|onnx|torch) = ((?:"[^"]*"\s*)+)', table)
            for name in strings.replace('"', " ").split()
        ]
        self.assertGreater(len(names), 400)
        self.assertEqual(len(names), len(set(names)), "two rows have one name")
        schemas = re.findall(r'^ONNX\(((?:"[^"]*"\s*)+)', table, re.MULTILINE)
        signed = {re.sub("@.*", "", name) for name in " ".join(schemas).replace('"', "").split()}
        standard = {name[5:].split("-")[0] for name in names if re.match(r"onnx\.(?!qonnx)", name)}
        self.assertEqual(standard - signed, set(), "an ONNX operator has no signature")
        choose = random.Random(5)
        models = [random_model(choose, names) for _ in range(ROUNDS)]
        models += [models[opset % ROUNDS] | {"onnx_opset": opset} for opset in (1, 11, 29)]
        for found in findings_of(self, models):
            self.assertNotIn("unknown-operator", [f["rule"] for f in found])
            self.assertEqual([f["message"] for f in found if not f["help"]], [])


ROUNDS = 6
NUMBERS = (0, 1, 1, 2, 2, 3, 4, -1, -2, 64, 2**31, 2**63 - 1, -(2**63))
ATTRIBUTES = """axis axes keepdims perm shape kernel_shape strides dilations pads group ceil_mode
    blocksize count split starts ends begin_mask end_mask ellipsis_mask new_axis_mask offset rank
    shrink_axis_mask batch_dims output_padding output_shape start length dim0 dim1 scales"""


def random_model(choose, names):
    """A node for each operator, on operands of all kinds."""

    def numbers(count):
        return [choose.choice(NUMBERS) for _ in range(count)]

    def any_tensor():
        if choose.random() < 0.4:
            count = choose.randrange(6)
            return f"{choose.choice(['i32', 'i64'])}[{count}]={numbers(count)}".replace(" ", "")
        sizes = choose.choices(["0", "1", "2", "2", "4", "?", str(2**15)], k=choose.randrange(5))
        return f"?[{','.join(sizes)}]"

    nodes = [source(f"x{i}", any_tensor()) for i in range(100)]
    for index, name in enumerate(names):
        reads = [f"x{choose.randrange(100)}" for _ in range(choose.choice([1, 1, 2, 2, 3, 4]))]
        attributes = {
            key: choose.choice([choose.choice(NUMBERS), numbers(choose.randrange(5))])
            for key in choose.sample(ATTRIBUTES.split(), choose.randrange(12))
        }
        nodes.append(
            node(f"n{index}", name, reads, ["?"] * choose.choice([1, 1, 1, 2]), **attributes)
        )
    return graph(*nodes)
