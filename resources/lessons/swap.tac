B0: a = 1
    b = 2
    i = 0
B1: if i >= 3 goto B3
B2: t = a
    a = b
    b = t
    i = i + 1
    goto B1
B3: return a * 10 + b
