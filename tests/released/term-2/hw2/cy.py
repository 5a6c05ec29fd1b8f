def odd_columns(x):
    return x[..., ::2]
