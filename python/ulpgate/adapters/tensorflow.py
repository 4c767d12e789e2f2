from ulpgate.adapters.adapter import OPERATORS, Adapter, types_in

ADAPTER = Adapter(
    name="tensorflow",
    title="TensorFlow",
    companions=("keras",),
    # Or what a GPU lacks would run on the CPU, and pass for the GPU's.
    imports="import tensorflow as tf\ntf.config.set_soft_device_placement(False)",
    accelerators="""[
        ("gpu", "gpu", number, tf.config.experimental.get_device_details(gpu).get("device_name"))
        for number, gpu in enumerate(tf.config.list_physical_devices("GPU"))]""",
    scope='tf.device("/{device}:{number}")',
    types=types_in("tf", others="tf.dtypes.experimental") | {"bf16": "tf.bfloat16"},
    put="tf.constant({array})",
    put_bits="tf.constant({array}.view({dtype}.as_numpy_dtype))",
    get="{array}.numpy()",
    get_bits="{array}.numpy().view(np.uint{bits})",
    calls=OPERATORS
    | {
        "sort": "tf.sort(x)",
        "sort desc": 'tf.sort(x, direction="DESCENDING")',
        "argsort": "tf.argsort(x, stable=True)",
        "argsort desc": 'tf.argsort(x, stable=True, direction="DESCENDING")',
        "argmax": "tf.argmax(x)",
        "argmin": "tf.argmin(x)",
        "range": "tf.range(start, stop, step, dtype={dtype})",
        "cast": "tf.cast(x, {to})",
        "minimum": "tf.minimum(x, y)",
        "maximum": "tf.maximum(x, y)",
        "logaddexp": "tf.experimental.numpy.logaddexp(x, y)",
        "exp": "tf.exp(x)",
        "log": "tf.math.log(x)",
        "tanh": "tf.tanh(x)",
        "sigmoid": "tf.sigmoid(x)",
        "silu": "tf.nn.silu(x)",
        "gelu": "tf.nn.gelu(x)",
        "gelu_tanh": "tf.nn.gelu(x, approximate=True)",
        "sum": "tf.reduce_sum(x, axis=-1)",
        "softmax": "tf.nn.softmax(x)",
        "log_softmax": "tf.nn.log_softmax(x)",
        "logsumexp": "tf.reduce_logsumexp(x, axis=-1)",
        "rms_norm": "tf.keras.layers.RMSNormalization(epsilon=eps, dtype=x.dtype.name)(x)",
        "layer_norm": "tf.keras.layers.LayerNormalization(epsilon=eps, dtype=x.dtype.name)(x)",
        "topk desc": "tf.math.top_k(x, k).indices",
    },
    is_slow=True,
    documents={"UNDEFINED": "`tf.cast` says that the result for NaN or infinity is undefined."},
)
