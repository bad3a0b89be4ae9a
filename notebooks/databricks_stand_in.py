"""The names that Databricks gives a notebook, on open-source Spark and Delta Lake, for tests."""

import tempfile
from types import SimpleNamespace

import shop

__all__ = ["spark", "dbutils", "display"]

_warehouse = tempfile.TemporaryDirectory()
_jars = [shop.PROJECT / "connector/target/spark-rsd.jar", *shop.PROJECT.glob("notebooks/target/delta/*.jar")]
spark = shop.start_spark(**{
    "spark.jars": ",".join(map(str, _jars)),
    "spark.sql.extensions": "io.delta.sql.DeltaSparkSessionExtension",
    "spark.sql.catalog.spark_catalog": "org.apache.spark.sql.delta.catalog.DeltaCatalog",
    "spark.sql.warehouse.dir": _warehouse.name,
    "spark.databricks.delta.snapshotPartitions": 1,
})

# The base URL is a secret here, so that the read fails unless secrets reach the connector.
_secrets = {("shop", "base_url"): shop.SampleApi().url}
_widgets = {
    "script": str(shop.PROJECT / "examples/rsd/orders.rsd"),
    "table": "orders",
    "filter": "placed >= '2024-03-01' AND placed < '2024-04-01'",
    "secret_scope": "shop",
    "secret_options": '{"BaseUrl": "base_url"}',
}


def _declare_widget(name, default, *_):
    _widgets.setdefault(name, default)


dbutils = SimpleNamespace(
    widgets=SimpleNamespace(text=_declare_widget, dropdown=_declare_widget, get=_widgets.__getitem__),
    secrets=SimpleNamespace(get=lambda scope, key: _secrets[scope, key]),
)


def display(table):
    table.show()
