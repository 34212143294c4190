B0: i = 1
B1: i = i + n
    if i < 100 goto B1
B2: return i
