"""Exercises of chapter 15, in the book's order: from easy to hard, and not by module."""

# ruff: noqa: F401, I001
from stridebook.catalog.ch15_shards.cutting import shard_bounds, own_shard
from stridebook.catalog.ch15_shards.layers import row_parallel_partials
from stridebook.catalog.ch15_shards.collectives import all_reduce_view, drop_gather_padding
from stridebook.catalog.ch15_shards.collectives import join_gathered
from stridebook.catalog.ch15_shards.layers import qkv_heads_view, merge_qkv_shards
from stridebook.catalog.ch15_shards.layers import vocab_shard_lookup
from stridebook.catalog.ch15_shards.cutting import flat_shard_pieces, load_from_boxes
from stridebook.catalog.ch15_shards.capstone import load_sharded_gpt2
