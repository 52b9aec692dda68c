"""The families, by the names that users give."""

from oldnew.models.families import old_new, ratings

FAMILIES = {
    "2ht-mean": old_new.TWO_HT_MEAN,
    "2ht-product": old_new.TWO_HT_PRODUCT,
    "1ht": old_new.ONE_HT,
    "sdt-centred": old_new.SDT_CENTRED,
    "sdt-from-new": old_new.SDT_FROM_NEW,
    "evsd": ratings.EVSD,
    "uvsd": ratings.UVSD,
    "dpsd": ratings.DPSD,
    "2ht-ratings": ratings.TWO_HT_RATINGS,
}
