B0: i = 0
    s = 0
B1: t = i * i
    if t < 20 goto B3
B2: u = t - 20
    s = s + u
B3: i = i + 1
    if i < 9 goto B1
B4: return s
