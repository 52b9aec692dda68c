"""Several small tables in a study's one summary."""

import pandas as pd


def joined_parts(**parts: pd.DataFrame) -> pd.DataFrame:
    """One under the other, with any named index as columns, and with the name of each in the column `table`."""
    flat = {name: part.reset_index(drop=not any(part.index.names)) for name, part in parts.items()}
    # Beside another table's gaps, plain whole numbers would become floats, which a summary rounds.
    flat = {
        name: part.astype(dict.fromkeys(part.select_dtypes("integer"), "Int64"))
        for name, part in flat.items()
    }
    return pd.concat(flat, names=["table", None]).reset_index("table")


def split_parts(summary: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """The tables again, each with its own columns. Whole numbers and truth values get their types back."""

    def restored(values: pd.Series) -> pd.Series:
        whole = values.dtype == float and values.mod(1).eq(0).all()
        return values.astype(int) if whole else values.infer_objects()

    return {
        str(name): rows.drop(columns="table").dropna(axis=1, how="all").apply(restored).reset_index(drop=True)
        for name, rows in summary.groupby("table", sort=False)
    }
