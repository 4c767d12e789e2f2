from ulpgate.audit.adapter import OPERATORS, Adapter, types_in
from ulpgate.audit.causes import Cause

ADAPTER = Adapter(
    name="jax",
    title="JAX",
    companions=("jaxlib",),
    imports='import jax, jax.numpy as jnp\njax.config.update("jax_enable_x64", True)',
    accelerators="""[
        (device.platform, device.platform, number, device.device_kind)
        for number, device in enumerate(jax.devices()) if device.platform != "cpu"]""",
    scope='jax.default_device(jax.devices("{device}")[{number}])',
    types=types_in("jnp"),
    put="jax.device_put({array})",
    put_bf16="jax.device_put({array}.view({dtype}))",
    get="np.asarray({array})",
    get_bf16="np.asarray({array}).view(np.uint16)",
    calls=OPERATORS
    | {
        "sort": "jnp.sort(x)",
        "sort desc": "jnp.sort(x, descending=True)",
        "argsort": "jnp.argsort(x, stable=True)",
        "argsort desc": "jnp.argsort(x, stable=True, descending=True)",
        "argmax": "jnp.argmax(x)",
        "argmin": "jnp.argmin(x)",
        "range": "jnp.arange(start, stop, step, dtype={dtype})",
        "cast": "x.astype({to})",
        "logaddexp": "jnp.logaddexp(x, y)",
    },
    is_slow=True,
    documents={
        Cause.FLUSH: '"The Sharp Bits" says that some back ends flush.',
        Cause.UNDEFINED: '"The Sharp Bits" says that the result depends on the back end.',
        Cause.DRIFT: "`arange` warns that rounding errors add up.",
    },
)
