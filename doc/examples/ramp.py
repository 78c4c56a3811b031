import numpy as np

import kzig

device = kzig.Device()
module = device.compile("doc/examples/ramp.zig")
y = np.ones(4, np.float32)
module.ramp.over(4)(2.5, y)
print(y)
