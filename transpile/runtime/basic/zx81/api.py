"""The names that the ZX81's programs may use besides the family's."""

# ruff: noqa: F401

from transpile.runtime.basic.zx81.items import COMMA, at, stream, tab
from transpile.runtime.basic.zx81.machine import ZX81
from transpile.runtime.basic.zx81.machine_code import Processor

PI = ZX81.maths.pi
acs = ZX81.maths.acs
and_ = ZX81.maths.and_
array_of = ZX81.maths.array_of
asn = ZX81.maths.asn
atn = ZX81.maths.atn
cos = ZX81.maths.cos
dim = ZX81.maths.dim
exact = ZX81.maths.exact
exp = ZX81.maths.exp
floor = ZX81.maths.floor
ln = ZX81.maths.ln
num = ZX81.maths.num
or_ = ZX81.maths.or_
sgn = ZX81.maths.sgn
sin = ZX81.maths.sin
sqr = ZX81.maths.sqr
tan = ZX81.maths.tan
# CHR$, CODE and the order of strings, none of which is that of ASCII.
zx_chr = ZX81.maths.chr_
zx_code = ZX81.maths.code
zx_codes = ZX81.maths.codes
