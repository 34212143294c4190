# Three-address code. n is read
# before it is set: an input.
B0: i = 1
    sum = 0
B1: if i > n goto B5
B2: if i % 2 == 0 goto B4
B3: sum = sum + i
B4: i = i + 1
    goto B1
B5: return sum
