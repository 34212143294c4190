B0: base = 3
    left = 4
    product = 1
B1: next = product * base
    product = next
    left = left - 1
    if left > 0 goto B1
B2: return product
