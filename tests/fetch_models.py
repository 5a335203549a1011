"""Downloads the small models that tests use, so that the tests themselves reach only loopback."""

import os

os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"

from sentence_transformers import SentenceTransformer
from transformers import AutoModelForCausalLM, AutoTokenizer

CHAT_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"

AutoTokenizer.from_pretrained(CHAT_MODEL)
AutoModelForCausalLM.from_pretrained(CHAT_MODEL)
SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2")
