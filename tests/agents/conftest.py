import pytest
from support.repository import Repo

_SHOP = {
    "pyproject.toml": "[tool.pytest.ini_options]\n",
    "README.md": "# Shop\n\nPrices pass through `with_tax`.\n",
    "docs/other.md": "Nothing of note.\n",
    "shop/__init__.py": "",
    "shop/rates.json": "{}",
    "shop/tax.py": """
        RATE = 20

        def with_tax(cents):
            if cents < 0:
                raise ValueError("negative")
            return cents * (100 + RATE) // 100

        def rates():
            return open("shop/rates.json").read()
    """,
    "shop/cart.py": """
        from shop.tax import with_tax

        class Cart:
            def __init__(self, prices):
                self.prices = prices

            def net(self):
                return sum(self.prices)

            def total(self):
                return with_tax(self.net())

        class Gift(Cart):
            def net(self):
                return 0

        def receipt(cart):
            return str(cart.total())

        def taxed(prices):
            return list(map(with_tax, prices))
    """,
    "tests/test_tax.py": "from shop.tax import with_tax\n\ndef test_adds():\n    assert with_tax(100) == 120\n",
    "tests/test_checkout.py": "from shop.cart import Cart\n\ndef test_total():\n    assert Cart([5]).total() == 6\n",
    "tests/test_net.py": "from shop.cart import Cart\n\ndef test_net():\n    Cart([1]).net()\n",
}


@pytest.fixture
def shop(repo: Repo) -> Repo:
    repo.commit("Start", _SHOP)
    return repo
