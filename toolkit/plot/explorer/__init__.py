"""The interactive page: `scene` has its data, `widgets` Bokeh's map and table, and `page` joins them."""
