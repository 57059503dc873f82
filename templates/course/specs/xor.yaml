title: XOR
layers:
  - weights:  # one row a unit, bias first
      - [-10, 20, 20]
      - [30, -20, -20]
  - weights: [-30, 20, 20]
claim: x1 xor x2
