from tlp_neo.network.warm_up import compiling_kernels


def test_the_kernels_of_every_index_are_in_the_cache_afterwards(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    with compiling_kernels():
        pass
    modules = {path.name.split(".")[0] for path in tmp_path.rglob("*.nbc")}
    assert modules >= {"common_neighbours", "cosines", "paths", "pagerank"}
