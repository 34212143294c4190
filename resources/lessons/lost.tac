B0: x = 1
B1: y = x
    x = x + 1
    if x < 5 goto B1
B2: return y
