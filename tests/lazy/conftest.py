import os
import shutil
import signal

import pyarrow as pa
import pytest

LOOPBACK = "127.0.0.1"


@pytest.fixture(scope="package")
def on_duckdb():
    with pytest.importorskip("duckdb").connect() as connection:
        yield connection.from_arrow


@pytest.fixture(scope="package")
def on_polars():
    polars = pytest.importorskip("polars")
    return lambda table: polars.from_arrow(table).lazy()


@pytest.fixture(scope="package")
def dask_cluster():
    distributed = pytest.importorskip("distributed")
    addresses = dict.fromkeys(["dashboard_address", "worker_dashboard_address"], f"{LOOPBACK}:0")
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, host=LOOPBACK, **addresses) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture
def on_dask():
    """On Dask's threads, unless the test asks for the cluster."""
    dd = pytest.importorskip("dask.dataframe")
    return lambda table: dd.from_pandas(table.to_pandas(), npartitions=2)


@pytest.fixture
def on_dask_cluster(on_dask, dask_cluster):
    with pytest.importorskip("dask").config.set(scheduler=dask_cluster), dask_cluster.as_current():
        yield on_dask


@pytest.fixture(scope="package")
def spark(tmp_path_factory):
    sql = pytest.importorskip("pyspark.sql", reason="Spark needs pyspark")
    if not (shutil.which("java") or os.environ.get("JAVA_HOME")):
        pytest.skip("Spark needs Java 17 or later, which is not installed")
    settings = {
        "spark.driver.host": LOOPBACK,
        "spark.driver.bindAddress": LOOPBACK,
        "spark.ui.enabled": False,
        "spark.ui.showConsoleProgress": False,
        "spark.sql.warehouse.dir": str(tmp_path_factory.mktemp("warehouse")),
        # On a few rows, compiling and scheduling are all the cost.
        "spark.sql.shuffle.partitions": 2,
        "spark.sql.codegen.wholeStage": False,
        "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1",
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_LOCAL_IP", LOOPBACK)
        session = sql.SparkSession.builder.master("local[2]").config(map=settings).getOrCreate()
    signal.signal(signal.SIGINT, signal.default_int_handler)  # Spark's own would outlive the session
    yield session
    session.stop()


@pytest.fixture
def on_spark(spark):
    return spark.createDataFrame


@pytest.fixture
def on_arrow():
    return lambda table: table


@pytest.fixture
def on_pandas():
    return lambda table: table.to_pandas()


@pytest.fixture(params=["duckdb", "polars", "dask", "spark", "arrow"])
def load(request):
    """Makes a frame of each engine in turn, from anything that makes an Arrow table."""
    pytest.importorskip("narwhals")
    convert = request.getfixturevalue(f"on_{request.param}")
    return lambda table: convert(pa.table(table))
