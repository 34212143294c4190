B0: x = 7
    y = x + n
    x = y * 2
    if x > 9 goto B2
B1: x = x + y
B2: return x
