float x; int a[8]
(1) i := 0; read n          # a comment
B1: t ← a[i] * 2 + abs(x)   /* another */
    ifFalse t ≥ 1.5 && n % i != 0 goto B2 else (1)
B2: switch i case 1, 2: B1, default: 7
7:  switch i ? n : ... goto B3, B1
B3: (i <> n) → B1, B4
B4: print i, minus t; i += 0x10
    return i, (int) x
