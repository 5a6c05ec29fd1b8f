def odd_columns(x):
    return x[..., 1::2]
