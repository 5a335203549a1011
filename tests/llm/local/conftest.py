import os

import pytest

os.environ["HF_HUB_OFFLINE"] = "1"  # read on import, which comes before any fixture


@pytest.fixture(scope="session", autouse=True)
def one_thread():
    """Tests run side by side, and threads that spin while they wait slow each other badly."""
    import torch

    torch.set_num_threads(1)
